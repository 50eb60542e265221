"""A class's progress: each pupil's rounds added up, what they show, and the page and sheet of it."""
