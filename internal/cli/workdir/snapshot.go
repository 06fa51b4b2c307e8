package workdir

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
)

// Snapshot is a whole state, in a form that can be pushed back.
type Snapshot struct {
	Instances []Instance
	Resources []StoredResource
	// Lineage tells this state from those of other workspaces.
	Lineage string
	Serial  int64

	document map[string]json.RawMessage
}

// StoredResource is a resource or a data source with all its instances.
type StoredResource struct {
	Module, Mode, Type, Name string

	text json.RawMessage
}

// UnmarshalJSON keeps the text too.
func (r *StoredResource) UnmarshalJSON(text []byte) error {
	type fields StoredResource
	r.text = bytes.Clone(text)
	return json.Unmarshal(text, (*fields)(r))
}

// MarshalJSON gives the text that was read.
func (r StoredResource) MarshalJSON() ([]byte, error) { return r.text, nil }

// Calls is as for an [Instance].
func (r StoredResource) Calls() string {
	if r.Module == "" {
		return ""
	}
	return Instance{Module: r.Module + "."}.Calls()
}

// LocalAddress is the address within its module.
func (r StoredResource) LocalAddress() string {
	if r.Mode == "data" {
		return "data." + r.Type + "." + r.Name
	}
	return r.Type + "." + r.Name
}

// ParseSnapshot reads the output of `state pull`, which is empty if there is no state yet.
func ParseSnapshot(data []byte) (snapshot Snapshot, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return Snapshot{}, nil
	}
	if snapshot.Instances, err = ParseState(data); err != nil {
		return Snapshot{}, err
	}
	data = withoutBOM(data)
	return snapshot, cmp.Or(json.Unmarshal(data, &snapshot), json.Unmarshal(data, &snapshot.document))
}

// Next is the state that follows this one, with other resources.
func (s Snapshot) Next(resources []StoredResource) (Snapshot, error) {
	document := map[string]json.RawMessage{"version": json.RawMessage("4")}
	maps.Copy(document, s.document)
	document["serial"], _ = json.Marshal(s.Serial + 1)
	document["resources"], _ = json.Marshal(resources) // they came from JSON
	data, _ := json.Marshal(document)
	return ParseSnapshot(data)
}

// Snapshot is the current workspace's state.
func (d Dir) Snapshot(ctx context.Context) (Snapshot, error) {
	if is, err := d.isRootModule(); !is {
		return Snapshot{}, err
	}
	output, err := d.run(ctx, "state", "pull")
	if err != nil {
		return Snapshot{}, err
	}
	return ParseSnapshot(output)
}

// Push has the CLI store a state. The CLI refuses it if the stored one has changed since its predecessor was read.
func (d Dir) Push(ctx context.Context, next Snapshot) error {
	data, _ := json.Marshal(next.document) // it came from JSON
	command := d.command(ctx, "state", "push", "-")
	command.Stdin = bytes.NewReader(data)
	_, err := d.output(command)
	return err
}
