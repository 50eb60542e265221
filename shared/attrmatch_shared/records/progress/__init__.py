"""A class's progress: each pupil's rounds added up, what they show, and its page and sheet."""
