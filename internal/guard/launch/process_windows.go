package launch

import "syscall"

// Detached lets the rest of the program build for Windows, where the guard refuses to run.
func Detached() *syscall.SysProcAttr { return nil }

func attached() *syscall.SysProcAttr { return nil }
