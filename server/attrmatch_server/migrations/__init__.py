"""Turning what older releases stored into today's format, once. Nothing else knows an old one.

Format 1 is format 2 with fewer facts and fields, so one migration reads both.
"""
