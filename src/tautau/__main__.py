from tautau.cli.main import main

main()
