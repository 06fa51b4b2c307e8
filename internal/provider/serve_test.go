package provider

import (
	"os"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testbed"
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
