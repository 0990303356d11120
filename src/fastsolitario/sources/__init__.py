"""From files, URLs and streams to UTF-8 bytes. Nothing here knows what a deal is."""
