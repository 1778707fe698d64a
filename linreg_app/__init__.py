"""All that the pages share."""
