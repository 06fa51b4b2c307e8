// Package report tells people and pipelines what a run has held, in the same words for every provider.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"terraform-provider-holdfast/internal/cloud"
)

// Variable names the file that a pipeline reads.
const Variable = "HOLDFAST_REPORT"

// Held is one object that stays in the state unverified. Its JSON form is documented, and only ever grows.
type Held struct {
	Time time.Time `json:"time"`
	// Type is the resource's or data source's. A provider never learns the address.
	Type    string        `json:"type"`
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	Region  string        `json:"region"`
	Service cloud.Service `json:"service"`
	Cause   string        `json:"cause"`
	Detail  string        `json:"detail"`
}

// OutageSummary names the region and the cause alone, so that the CLI folds the warnings of one outage.
func OutageSummary(region, cause string) string {
	return fmt.Sprintf("Region %s is unverified: %s", region, cause)
}

// Reassurance says what holding means for an object, given by its label.
func Reassurance(label string) string {
	return fmt.Sprintf("Nothing is lost, and waiting is enough: %s stays in the state as it is, and the next plan asks again.", label)
}

// WayOut is for an object that will never be verified.
const WayOut = "Only if it is gone for good, as in a closed region, take it out with a `removed` block that says `destroy = false`, or with `state rm`."

// File is the path of a report. The empty one takes no lines.
type File string

// Touch creates the file, so that an empty one means that nothing was held.
func (f File) Touch() error { return f.append(nil) }

// Add appends one line. Several processes can do so at once.
func (f File) Add(held Held) error {
	held.Time = time.Now().UTC().Truncate(time.Second)
	line, _ := json.Marshal(held) // plain data
	return f.append(append(line, '\n'))
}

func (f File) append(text []byte) error {
	if f == "" {
		return nil
	}
	file, err := os.OpenFile(string(f), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644) //nolint:gosec // it holds no secret, and other jobs read it
	if err == nil {
		_, err = file.Write(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return cloud.Fail(cloud.Invalid, "the report cannot be written", "%v. Set %s to a file in a folder that exists and that this user can write to.", err, Variable)
	}
	return nil
}
