package kind

import (
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-holdfast/internal/cloud"
)

// Report turns evidence into an error, such as "Cannot create subnet in GRA11: the project is over its quota".
// It reports whether there was one.
func Report(diagnostics *diag.Diagnostics, action string, err error) bool {
	if err == nil {
		return false
	}
	evidence := cloud.Evidence(err)
	summary := evidence.Cause
	if action != "" {
		summary = "Cannot " + action + ": " + summary
	}
	if evidence.Attribute == "" {
		diagnostics.AddError(summary, evidence.Detail)
	} else {
		diagnostics.AddAttributeError(path.Root(evidence.Attribute), summary, evidence.Detail)
	}
	return true
}

// Sentence starts text with a capital and ends it with a full stop.
func Sentence(text string) string {
	letters := []rune(strings.TrimSuffix(text, ".") + ".")
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
