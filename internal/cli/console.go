package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"terraform-provider-holdfast/internal/cloud"
)

// console has results on out, and progress, questions and problems on errs.
type console struct {
	in        io.Reader
	out, errs io.Writer
	json      bool
}

func isTerminal[S any](stream S) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// say prints a line for people, unless the output is JSON.
func (c console) say(format string, args ...any) {
	if !c.json {
		fmt.Fprintf(c.out, format+"\n", args...)
	}
}

// table prints rows for people, with control characters from the cloud made visible.
func (c console) table(rows [][]string) {
	if c.json {
		return
	}
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(aligned, strings.Join(cloud.Each(row, printable), "\t"))
	}
	_ = aligned.Flush() // into memory
	for line := range strings.Lines(text.String()) {
		c.say("%s", strings.TrimRight(line, " \n"))
	}
}

// counted is a number with its noun, such as "1 object" or "2 objects".
func counted(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprint(number, " ", noun)
}

func printable(text string) string {
	if strings.ContainsFunc(text, func(letter rune) bool { return !strconv.IsPrint(letter) }) {
		return strconv.Quote(text)
	}
	return text
}

// finish prints the result if the output is JSON, and gives the command's outcome.
func finish[R any](c console, result R, complete bool) error {
	if c.json {
		encoder := json.NewEncoder(c.out)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(result); err != nil {
			return err
		}
	}
	if !complete {
		return errIncomplete
	}
	return nil
}

// during shows what is going on, and for how long, while work runs. Only a terminal gets it.
func during[V any](c console, what string, work func() (V, error)) (V, error) {
	if !isTerminal(c.errs) {
		return work()
	}
	done, cleared := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(cleared)
		for started := time.Now(); ; {
			fmt.Fprintf(c.errs, "\r\x1b[K%s... %s", what, time.Since(started).Round(time.Second))
			select {
			case <-time.After(time.Second):
			case <-done:
				fmt.Fprint(c.errs, "\r\x1b[K")
				return
			}
		}
	}()
	defer func() {
		close(done)
		<-cleared
	}()
	return work()
}

// confirm asks a person at a terminal. With nobody there, the answer is no.
func (c console) confirm(question string) bool {
	if !isTerminal(c.in) || c.json {
		return false
	}
	fmt.Fprintf(c.errs, "%s Type yes to go on: ", question)
	answer, _ := bufio.NewReader(c.in).ReadString('\n')
	return strings.TrimSpace(answer) == "yes"
}
