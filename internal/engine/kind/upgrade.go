package kind

import "encoding/json"

// Upgrade edits a state's attributes from one schema version to the next. Adding or removing an attribute needs none.
type Upgrade func(attributes map[string]json.RawMessage) error
