from .sqlite import FILE_NAME

__all__ = ["FILE_NAME"]
