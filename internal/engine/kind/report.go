package kind

import (
	"fmt"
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
	evidence := cloud.Evidence(err).WithNextStep()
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

// ImportBlock is the block that imports an object. The provider never learns a resource's address.
func ImportBlock(id string) string {
	return fmt.Sprintf("  import {\n    to = <the address above>\n    id = %q\n  }", id)
}

// Invalid is a fault in one argument.
func Invalid(attribute, format string, args ...any) error {
	return cloud.Fail(cloud.Invalid, "Invalid "+attribute, format, args...).About(attribute)
}
