description: Tunes Hadoop's own keys and puts no class of ours into containers, for clusters on an older Java.
extends: auto
spill:       { sorter: stock }
reduce:      { merger: stock }
# Every Hadoop has Snappy, while LZ4 needs a jar.
compression: { shuffle: snappy }
combiner:    off
speculation: stock
