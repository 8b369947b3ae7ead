import sys

from phototagger.cli import main

sys.exit(main())
