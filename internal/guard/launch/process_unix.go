//go:build unix && !linux

package launch

import "syscall"

// Detached is for a child that the guard alone ends, so that a signal to the process group cannot cut a write short.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func attached() *syscall.SysProcAttr { return nil }
