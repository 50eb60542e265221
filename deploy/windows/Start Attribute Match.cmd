@echo off
title Attribute Match
if not exist "%~dp0Program\python.exe" goto packed
echo Starting...
"%~dp0Program\python.exe" -m attrmatch_server start
if errorlevel 1 goto failed
exit /b 0

:packed
echo Attribute Match cannot run from inside the zip file.
echo Right-click the zip file and choose "Extract All". Then open the new folder,
echo and double-click "Start Attribute Match" there.

:failed
pause
exit /b 1
