@echo off
setlocal
pushd "%~dp0" || exit /b 1
set failed=0
echo r2mm-n32-k1-v1-xc7a35t-f815d27b\seed1-10.000ns
if not exist r2mm-n32-k1-v1-xc7a35t-f815d27b\seed1-10.000ns\finished call r2mm-n32-k1-v1-xc7a35t-f815d27b\seed1-10.000ns\run.bat || (echo failed & set failed=1)
popd
exit /b %failed%
