"""A page's result as files to keep. Nothing here runs until one is asked for."""
