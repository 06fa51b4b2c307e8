package launch

import "syscall"

// Detached is for a child that the guard alone ends, so that a signal to the process group cannot cut a write short.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// attached is for the CLI, which is asked to stop if the guard is killed.
func attached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }
