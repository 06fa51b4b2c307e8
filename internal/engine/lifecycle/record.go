package lifecycle

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-holdfast/internal/cloud"
)

const recordKey = "holdfast"

// record is a resource's private state. It is part of the state format. A read must leave it as it is
// unless it has to: any change makes `plan -refresh-only -detailed-exitcode` exit 2.
type record struct {
	// Project is the credentials' project, which need not own the object.
	Project string `json:"project,omitempty"`
	// Region and Key are all that the second half of a replacement learns of the first.
	Region    string      `json:"region,omitempty"`
	Key       string      `json:"key,omitempty"`
	Landmarks []cloud.Ref `json:"landmarks,omitempty"`
	// Configured are the arguments whose removal from the configuration is to be undone.
	Configured []string `json:"configured,omitempty"`
	// Tags are those that this resource put on the object.
	Tags []string `json:"tags,omitempty"`
	// Aliases has the other spelling of each referenced UUID.
	Aliases map[string]string `json:"aliases,omitempty"`
	// NotKept are the arguments that the cloud took at create and did not keep, and that cannot change.
	NotKept []string `json:"unheeded,omitempty"`
	// Written is the time of our last write to the object.
	Written time.Time `json:"written,omitzero"`
	// Revision is the object's when its state last changed. An answer with an older one is no evidence.
	Revision int64 `json:"revision,omitempty"`
	// Adopted is set if the object was imported or moved in, and not created here.
	Adopted bool `json:"adopted,omitempty"`
	// Unread is set from a move until the first read that sees the object.
	Unread bool `json:"unread,omitempty"`
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func loadRecord(ctx context.Context, private privateState, diagnostics *diag.Diagnostics) record {
	var r record
	data, problems := private.GetKey(ctx, recordKey)
	diagnostics.Append(problems...)
	if len(data) > 0 {
		if err := json.Unmarshal(data, &r); err != nil {
			diagnostics.AddError("The resource's private state is damaged",
				err.Error()+". Remove the resource from the state and import it again.")
		}
	}
	return r
}

func (r record) save(ctx context.Context, private privateState, diagnostics *diag.Diagnostics) {
	data, _ := json.Marshal(r) // plain data
	diagnostics.Append(private.SetKey(ctx, recordKey, data)...)
}
