import sys

from linkorgs_db.cli.main import main

sys.exit(main())
