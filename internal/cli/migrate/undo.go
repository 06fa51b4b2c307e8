package migrate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/resources"
)

// Moved are the instances that a state has at the addresses that the migration gave them.
func (j Journal) Moved(instances []workdir.Instance) []workdir.Instance {
	targets := j.targets()
	return cloud.Where(instances, func(i workdir.Instance) bool { return targets[i.Calls()+i.Type+"."+i.Name] })
}

func (j Journal) targets() map[string]bool {
	targets := map[string]bool{}
	for _, addresses := range j.Targets {
		for _, address := range addresses {
			targets[address] = true
		}
	}
	return targets
}

// RestoreState is the state with the peers' resources in place of those that moved, and false if none has.
// The peers take no moved block from Holdfast, and their imports lose arguments whose change replaces an object.
// So what they had stored is put back, as long as it still names every object.
func (j Journal) RestoreState(state workdir.Snapshot) (_ workdir.Snapshot, changed bool, _ error) {
	targets := j.targets()
	resources := cloud.Where(state.Resources, func(stored workdir.StoredResource) bool { return !targets[addressOf(stored)] })
	if len(resources) == len(state.Resources) {
		return state, false, nil
	}
	for _, saved := range j.States[state.Lineage] {
		if !slices.ContainsFunc(resources, func(stored workdir.StoredResource) bool { return isSame(stored, saved) }) {
			resources = append(resources, saved)
		}
	}
	restored, err := state.Next(resources)
	if err != nil {
		return workdir.Snapshot{}, false, err
	}
	if lost := notHeld(j.Moved(state.Instances), restored.Instances); len(lost) > 0 {
		return workdir.Snapshot{}, false, fmt.Errorf("nothing was changed, as the old provider's state would lack %s: created or replaced since the move, "+
			"or moved in a workspace where `holdfast migrate` did not run; take that out with `state rm`, undo, and bring it back with `holdfast recover`",
			strings.Join(lost, ", "))
	}
	return restored, true, nil
}

// notHeld are the addresses of Holdfast's instances whose objects none of the peers' instances holds.
func notHeld(ours, peers []workdir.Instance) (addresses []string) {
	var held []peer.Object
	for _, instance := range peers {
		objects, _ := peer.Resource(instance.Type).Objects(stateOf(instance)) // one that cannot be read holds nothing
		held = append(held, objects...)
	}
	for _, instance := range ours {
		entry, known := resources.ForType(instance.Type)
		if !known {
			continue
		}
		values, err := entry.Parse(instance.Attributes)
		if object := entry.Object(values); err != nil || !slices.ContainsFunc(held, func(o peer.Object) bool { return !o.Part && o.Is(object) }) {
			addresses = append(addresses, instance.Address())
		}
	}
	return addresses
}

// RestoreFiles puts the originals back, and removes the journal. It gives the files that were edited since the
// migration, whose text it keeps beside them.
func (j Journal) RestoreFiles(dir workdir.Dir) (kept []string, err error) {
	for _, name := range Paths(j.Files) {
		content, err := dir.Read(name)
		if original, _ := dir.Read(name + BackupEnding); err == nil && sum(content) != j.Files[name].Sum && !bytes.Equal(content, original) {
			if err := copyFile(dir, name, name+ProposalEnding); err != nil {
				return nil, err
			}
			kept = append(kept, name+ProposalEnding)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	for _, name := range Paths(j.Files) {
		if j.Files[name].Added {
			err = dir.Remove(name)
		} else {
			err = copyFile(dir, name+BackupEnding, name)
		}
		if err != nil {
			return nil, err
		}
	}
	err = dir.Remove(JournalFile)
	for _, name := range Paths(j.Files) {
		err = cmp.Or(err, dir.Remove(name+BackupEnding))
	}
	return kept, err
}

// CheckBackups refuses an undo that could not put every file back.
func (j Journal) CheckBackups(dir workdir.Dir) error {
	if !dir.Exists(JournalFile) {
		return fmt.Errorf("there is no %s here, so there is no migration to undo", JournalFile)
	}
	for _, name := range Paths(j.Files) {
		if !j.Files[name].Added && !dir.Exists(name+BackupEnding) {
			return fmt.Errorf("nothing was changed, as %s is missing; put the file's text from before the migration there, and run this again", name+BackupEnding)
		}
	}
	return nil
}
