@echo off
if not exist "%~dp0..\Program\python.exe" goto packed
if "%~1"=="" goto explain
"%~dp0..\Program\python.exe" -m attrmatch_server import "%~1"
goto end

:explain
echo Drag a backup file onto "Restore a backup". Its games are added to those on this computer.
goto end

:packed
echo Right-click the zip file and choose "Extract All", then try again in the new folder.

:end
pause
