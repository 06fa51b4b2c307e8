package launch

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// Run runs the CLI on this process's terminal, with further variables, and gives its exit status.
func (i Invocation) Run(variables ...string) (int, error) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	group := watchGroup()
	defer func() { group.stop() }()

	cli := exec.CommandContext(context.Background(), i.Program, i.Args...) // only the user's signals end it
	cli.Dir, cli.Env, cli.SysProcAttr = i.startDir, append(os.Environ(), variables...), attached()
	cli.Stdin, cli.Stdout, cli.Stderr = os.Stdin, i.Stdout, os.Stderr
	if err := cli.Start(); err != nil {
		return 0, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cli.Wait() // the status is read below
		close(ended)
	}()
	for {
		select {
		case received := <-signals:
			if group.wasSignalled() {
				group = watchGroup()
			} else {
				_ = cli.Process.Signal(received) // fails only if it has just ended
			}
		case <-ended:
			return exitStatus(cli.ProcessState), nil
		}
	}
}

// exitStatus is what a shell would report.
func exitStatus(ended *os.ProcessState) int {
	if status, ok := ended.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return ended.ExitCode()
}

// groupWatch tells a signal to the whole process group from one to the guard alone. The CLI has had the
// first kind already, and would take a copy for the second interrupt, on which it quits without saving the
// state. No system call tells them apart, so an idle `cat` waits in the group, and dies of the first kind.
type groupWatch struct {
	stop func()
	died chan struct{}
}

func watchGroup() groupWatch {
	ctx, cancel := context.WithCancel(context.Background())
	cat := exec.CommandContext(ctx, "/bin/cat")
	if _, err := cat.StdinPipe(); err != nil || cat.Start() != nil {
		return groupWatch{stop: cancel} // every signal is passed on
	}
	died := make(chan struct{})
	go func() {
		defer cancel()
		_ = cat.Wait() // it can only be killed
		close(died)
	}()
	return groupWatch{died: died, stop: func() { cancel(); <-died }}
}

func (g groupWatch) wasSignalled() bool {
	select {
	case <-g.died:
		return true
	case <-time.After(300 * time.Millisecond):
		return false
	}
}
