package provider

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestTheSDKLogsOnlyWhatTheCLIShows(t *testing.T) {
	for environment, want := range map[string]string{
		"": "off", "TF_LOG_CORE=trace": "off", "TF_LOG=debug": "debug", "TF_LOG=info TF_LOG_PROVIDER=trace": "trace",
		"TF_LOG=trace TF_LOG_SDK=warn": "warn", "TF_LOG=trace TF_LOG_SDK_FRAMEWORK=error": "error",
	} {
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
			t.Setenv(name, "")
		}
		Must(t, (&Provider{Environ: strings.Fields(environment)}).quietenSDK())
		Equal(t, environment, os.Getenv("TF_LOG_SDK_FRAMEWORK"), want)
	}
}

func TestCallsCarryLoggersOnlyIfTheCLIShowsLogs(t *testing.T) {
	for environment, want := range map[string]bool{"": true, "TF_LOG=OFF": true, "TF_LOG=debug": false, "TF_LOG_PROVIDER=debug TF_LOG_SDK=off": false} {
		server := (&Provider{Environ: strings.Fields(environment)}).server()
		_, bare := server.(unlogged)
		_, lists := server.(tfprotov6.ListResourceServer)
		Equal(t, environment, []bool{bare, lists}, []bool{want, true})
	}
}

func TestAnUnloggedCallKeepsTheInterruptAndNothingElse(t *testing.T) {
	type logger struct{}
	ctx, interrupt := context.WithCancel(context.WithValue(t.Context(), logger{}, "heavy"))
	kept, err := withoutLoggers(ctx, func(ctx context.Context, _ struct{}) (bool, error) {
		interrupt()
		<-ctx.Done()
		return ctx.Value(logger{}) != nil, nil
	}, struct{}{})
	Must(t, err)
	Equal(t, "whether the logger is kept", kept, false)
}
