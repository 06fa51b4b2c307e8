package kind

import (
	"encoding/json"

	"terraform-provider-holdfast/internal/cloud"
)

// Mover reads the state of another provider's type. It is a pure function: the provider may not be configured.
type Mover func(typeName string, state []byte) (Moved, error)

// Moved is what another provider's state says.
type Moved struct {
	// Object may have a reference in its other spelling; the first read resolves it.
	Object cloud.Object
	// Tags and Timeouts are those that were configured.
	Tags     []string
	Timeouts json.RawMessage
}
