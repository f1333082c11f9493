package protocol

import (
	"encoding/json"
	"os"
)

// SaveFile leaves a value for another worker.
func SaveFile[T any](path string, v T) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return Halt(os.WriteFile(path, data, 0o600))
}

// LoadFile reads what [SaveFile] left.
func LoadFile[T any](path string) (v T, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	return v, Halt(err)
}
