@"%~dp0python.exe" -m attrmatch_server %*
