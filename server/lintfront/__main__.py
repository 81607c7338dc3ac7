from lintfront.cli import main

main(prog_name="lintfront")
