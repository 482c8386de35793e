#!/usr/bin/env python
from emrsite.cli import main

if __name__ == "__main__":
    main()
