//go:build !unix

package workdir

import "os/exec"

// interruptOnce leaves the interrupt to the console, which sends it to every process that is attached to it.
func interruptOnce(command *exec.Cmd) { command.Cancel = nil }
