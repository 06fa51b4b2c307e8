package migrate

import (
	"fmt"
	"os"
	"testing"

	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func migrated(t *testing.T) (workdir.Dir, Journal, workdir.Snapshot) {
	t.Helper()
	dir, state := folder(t, "\ufeff"+network), stateOfOne(t, "", "@network", "n", `"id": "`+anID+`", "value_specs": {"a": "b"}`)
	apply(t, dir, state)
	journal, err := ReadJournal(dir)
	Must(t, err)
	return dir, journal, state
}

func TestUndoRestoresTheFilesAndKeepsLaterEdits(t *testing.T) {
	dir, journal, _ := migrated(t)
	Must(t, dir.Write(ProviderFile, []byte("# mine")))
	Must(t, dir.Remove(BlocksFile))
	Must(t, journal.CheckBackups(dir))
	kept, err := journal.RestoreFiles(dir)
	Must(t, err)
	Equal(t, "kept", kept, []string{"holdfast.tf.migrated"})
	Equal(t, "main.tf", read(t, dir, "main.tf"), expand("\ufeff"+network)+"\n")
	entries, err := os.ReadDir(dir.Path)
	Must(t, err)
	Equal(t, "files", cloud.Each(entries, os.DirEntry.Name), []string{"holdfast.tf.migrated", "main.tf"})
	Contains(t, fmt.Sprint(journal.CheckBackups(dir)), "no migration to undo")
}

func TestUndoNeedsEveryBackup(t *testing.T) {
	dir, journal, _ := migrated(t)
	Must(t, dir.Remove("main.tf"+BackupEnding))
	Contains(t, fmt.Sprint(journal.CheckBackups(dir)), "main.tf.before-holdfast is missing")
}

func TestUndoGivesTheStateItsOldResources(t *testing.T) {
	_, journal, before := migrated(t)
	_, changed, err := journal.RestoreState(before)
	Must(t, err)
	Equal(t, "changed before the apply", changed, false)

	restored, changed, err := journal.RestoreState(stateOfOne(t, "", "holdfast_network", "n", `"id": "`+anID+`"`))
	Must(t, err)
	Equal(t, "changed, serial and instances", fmt.Sprint(changed, restored.Serial, len(restored.Instances)), "true 4 1")
	Equal(t, "what no import gives", stateOf(restored.Instances[0]).Text("value_specs.a"), "b")

	_, _, err = journal.RestoreState(stateOfOne(t, "", "holdfast_network", "n", `"id": "22222222-2222-2222-2222-222222222222"`))
	Contains(t, fmt.Sprint(err), "would lack holdfast_network.n")
}
