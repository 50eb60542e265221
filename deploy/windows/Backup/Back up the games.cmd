@echo off
if not exist "%~dp0..\Program\python.exe" goto packed
"%~dp0..\Program\python.exe" -m attrmatch_server backup
goto end

:packed
echo Right-click the zip file and choose "Extract All", then try again in the new folder.

:end
pause
