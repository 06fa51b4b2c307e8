// Package stored says where a resource's objects live, and reads a state for what the guard needs of it.
package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

// Instance is a resource or a data source in the state.
type Instance struct {
	Type          string
	Data, Tainted bool
	// Provider is the address of its provider block.
	Provider   string
	Attributes json.RawMessage
	Objects    []Object
	// Landmarks are those that Holdfast recorded for a resource of its own.
	Landmarks []cloud.Ref
}

// State is the instances of the guarded providers.
type State struct {
	Instances []Instance
	// projects has the owners of each provider block's resources.
	projects map[string][]string
}

// Parse reads what `state pull` prints. Before the first apply that is nothing.
func Parse(data []byte) (State, error) {
	var file struct {
		Version   int
		Resources []struct {
			Mode, Type, Provider string
			Instances            []struct {
				Status, Provider string
				Attributes       json.RawMessage
				Private          []byte
			}
		}
	}
	state := State{projects: map[string][]string{}}
	if len(bytes.TrimSpace(data)) == 0 {
		return state, nil
	}
	// A wrapper around the CLI may print lines of its own before and after.
	if json.NewDecoder(bytes.NewReader(data[max(0, bytes.IndexByte(data, '{')):])).Decode(&file) != nil || file.Version != 4 {
		return state, errors.New("it is not a state in format 4")
	}
	for _, resource := range file.Resources {
		for _, stored := range resource.Instances {
			instance := Instance{
				Type: resource.Type, Data: resource.Mode == "data", Tainted: stored.Status == "tainted",
				Provider:   resource.Provider + stored.Provider, // which the instance has under a provider's for_each
				Attributes: stored.Attributes, Objects: Locate(resource.Type, resource.Mode == "data", stored.Attributes),
			}
			instance.readRecord(stored.Private)
			state.add(instance)
		}
	}
	return state, nil
}

// readRecord takes the credentials' project and the landmarks from Holdfast's private state.
func (i *Instance) readRecord(private []byte) {
	var keys struct{ Holdfast []byte }
	var record struct {
		Project   string
		Landmarks []cloud.Ref
	}
	if json.Unmarshal(private, &keys) == nil && json.Unmarshal(keys.Holdfast, &record) == nil && len(i.Objects) > 0 {
		i.Objects[0].Project, i.Landmarks = record.Project, record.Landmarks
	}
}

func (s *State) add(instance Instance) {
	if len(instance.Objects) == 0 && !instance.Data {
		return
	}
	s.Instances = append(s.Instances, instance)
	for _, object := range instance.Objects {
		if known := s.projects[instance.Provider]; !instance.Data && object.Project != "" && !slices.Contains(known, object.Project) {
			s.projects[instance.Provider] = append(known, object.Project)
		}
	}
}

// Project is the project of an instance's objects, or "" if the state does not tell. Many types name none,
// such as servers, and then the other resources of the same provider block do, if they agree.
func (s State) Project(instance Instance) string {
	if len(instance.Objects) > 0 && instance.Objects[0].Project != "" {
		return instance.Objects[0].Project
	}
	if projects := s.projects[instance.Provider]; len(projects) == 1 {
		return projects[0]
	}
	return ""
}

// Holding is the resource of that type that has the object, or the zero value.
func (s State) Holding(typeName string, object Object) Instance {
	for _, instance := range s.Instances {
		if !instance.Data && instance.Type == typeName && slices.ContainsFunc(instance.Objects, object.Same) {
			return instance
		}
	}
	return Instance{}
}
