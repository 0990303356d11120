"""Turns plain data into text and images. It prints nothing."""
