package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"terraform-provider-holdfast/internal/guard/hold"
	"terraform-provider-holdfast/internal/guard/installed"
	"terraform-provider-holdfast/internal/guard/launch"
	"terraform-provider-holdfast/internal/guard/relay"
)

// relays are those of one run.
type relays struct {
	sockets string
	mu      sync.Mutex
	started map[string]*relay.Relay
	// attachments include those that the user gave.
	attachments map[string]json.RawMessage
}

func startRelays(ctx context.Context, cli launch.Invocation, run *hold.Run, errs io.Writer) (*relays, error) {
	r := &relays{started: map[string]*relay.Relay{}, attachments: map[string]json.RawMessage{}}
	if given := os.Getenv(reattach); given != "" && (json.Unmarshal([]byte(given), &r.attachments) != nil || r.attachments == nil) {
		return nil, errors.New(reattach + " is not a JSON object. Correct it, or unset it")
	}
	providers, err := installed.Find(cli)
	if err != nil {
		return nil, fmt.Errorf("cannot tell which providers are installed: %w", err)
	}
	log, err := providerLog(errs)
	if err != nil {
		return nil, err
	}
	// The providers and our own sign-in look for clouds.yaml and ovh.conf in the root module.
	if err := os.Chdir(cli.Dir); err != nil {
		return nil, err
	}
	if r.sockets, err = os.MkdirTemp("", "holdfast"); err != nil {
		return nil, err
	}
	attached := slices.Collect(maps.Keys(r.attachments))
	var all sync.WaitGroup
	for i, p := range providers {
		if !slices.Contains(guardedTypes, p.Type()) {
			continue
		}
		all.Go(func() {
			err := errors.New(reattach + " names it already")
			if !slices.ContainsFunc(attached, p.Is) {
				err = r.start(ctx, p, relay.Options{
					Socket: filepath.Join(r.sockets, strconv.Itoa(i)), Log: log,
					NewDecider: func() relay.Decider { return run.NewInstance(p.Type()) },
				})
			}
			if err != nil { // the CLI refuses the provider in its own words, if the run needs it
				r.mu.Lock()
				defer r.mu.Unlock()
				fmt.Fprintf(errs, "holdfast guard: %s is left to the CLI, unguarded: %v\n", p.Source, err)
			}
		})
	}
	all.Wait()
	return r, nil
}

func (r *relays) start(ctx context.Context, p installed.Provider, options relay.Options) (err error) {
	if options.Executable, err = p.Executable(); err != nil {
		return err
	}
	started, err := relay.Start(ctx, options)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.started[p.Source] = started
	r.attachments[p.Source], err = json.Marshal(started.Attachment())
	return err
}

func (r *relays) close(errs io.Writer) {
	for source, started := range r.started {
		if crashes := started.Close(); crashes != "" {
			fmt.Fprintf(errs, "\nholdfast guard: the provider %s crashed:\n\n%s\n", source, crashes)
		}
	}
	_ = os.RemoveAll(r.sockets) // a temporary folder
}

// providerLog stands in for the CLI, which gets no log from a provider that it did not start.
func providerLog(errs io.Writer) (hclog.Logger, error) {
	level := cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"), "off")
	options := &hclog.LoggerOptions{Name: "provider", Level: cmp.Or(hclog.LevelFromString(level), hclog.Trace), JSONFormat: strings.EqualFold(level, "json"), Output: errs}
	var err error
	if path := os.Getenv("TF_LOG_PATH"); path != "" && options.Level != hclog.Off {
		options.Output, err = os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	}
	return hclog.New(options), err
}
