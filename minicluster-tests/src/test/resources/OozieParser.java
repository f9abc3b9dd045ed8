import java.io.File;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.transform.stream.StreamSource;
import org.apache.hadoop.conf.Configuration;
import org.apache.oozie.action.hadoop.JavaActionExecutor;
import org.apache.oozie.service.ActionService;
import org.apache.oozie.service.ELService;
import org.apache.oozie.service.LiteWorkflowStoreService;
import org.apache.oozie.service.SchemaService;
import org.apache.oozie.service.Services;
import org.apache.oozie.workflow.WorkflowException;
import org.apache.oozie.workflow.lite.LiteWorkflowAppParser;
import org.xml.sax.SAXException;

/** Prints Oozie's verdict on each workflow or coordinator. It runs as source, with Oozie's jars on the classpath. */
public final class OozieParser {
    public static void main(String[] files) throws Exception {
        System.setProperty("oozie.home.dir", new File("").getAbsolutePath());
        Services services = new Services();
        Configuration settings = services.getConf();
        settings.setStrings(
                "oozie.services",
                SchemaService.class.getName(),
                ActionService.class.getName(),
                ELService.class.getName());
        settings.set("oozie.services.ext", "");
        settings.set("oozie.service.ActionService.executor.classes", JavaActionExecutor.class.getName());
        settings.set("oozie.service.ELService.groups", "job-submit");
        services.init();
        for (String file : files) {
            System.out.println("verdict " + verdict(services.get(SchemaService.class), Path.of(file)));
        }
        services.destroy();
    }

    private static String verdict(SchemaService schemas, Path file) throws Exception {
        String xml = Files.readString(file);
        try {
            if (xml.contains("<coordinator-app")) {
                schemas.getSchema(SchemaService.SchemaName.COORDINATOR)
                        .newValidator()
                        .validate(new StreamSource(file.toFile()));
            } else {
                Configuration parameters = new Configuration(false);
                parameters.set("day", "2024-03-01");
                parameters.set("data", "/data");
                new LiteWorkflowAppParser(
                                schemas.getSchema(SchemaService.SchemaName.WORKFLOW),
                                LiteWorkflowStoreService.LiteControlNodeHandler.class,
                                LiteWorkflowStoreService.LiteDecisionHandler.class,
                                LiteWorkflowStoreService.LiteActionHandler.class)
                        .validateAndParse(new StringReader(xml), parameters);
            }
            return "valid";
        } catch (WorkflowException refusal) {
            System.err.println(refusal);
            return refusal.getErrorCode().name();
        } catch (SAXException refusal) {
            System.err.println(refusal);
            return "invalid";
        }
    }
}
