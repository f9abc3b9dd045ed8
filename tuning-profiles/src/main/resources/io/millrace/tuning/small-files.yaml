description: Gives each map many small files instead of one.
extends: auto
tasks: { combine-files: on }
