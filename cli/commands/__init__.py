"""One module per command. Each imports the service only when it runs, so that `--help` is quick."""
