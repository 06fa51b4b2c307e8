package ovh

import (
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

var errUnfinished = cloud.Unfinished("OVHcloud has not finished it in time")

// isError covers the spellings of all kinds and of operations: ERROR, error and in-error.
func isError(status string) bool { return strings.HasSuffix(strings.ToUpper(status), "ERROR") }

// failed is a write that OVHcloud took, and then could not carry out.
func failed(status string, reasons ...string) *cloud.Error {
	said := "OVHcloud gives no reason. Check the project's quota, and the object in the control panel"
	if len(reasons) > 0 {
		said = "OVHcloud says: " + strings.Join(reasons, "; ") + ". Change what that names"
	}
	return cloud.Fail(cloud.Invalid, "its status is "+strings.ToUpper(status), "%s, then apply again.", said)
}

// built fails the wait for a new object that is in error. To any other read it is present, so that it can be deleted.
func built(known cloud.Meta, status string) error {
	if known.Building && isError(status) {
		return failed(status)
	}
	return nil
}
