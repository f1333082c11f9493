package build

import (
	"crypto/sha256"
	"os"
	"path/filepath"

	"serbench/internal/cache"
)

const answerFile = "answer"

func (w *Worker) answerKey(question string) string {
	sum := sha256.Sum256([]byte(w.key + question))
	return cache.Key(sum[:])
}

// Remember keeps what a worker answered to a question that is always answered alike.
func (b *Builder) Remember(w *Worker, question string, answer []byte) error {
	_, err := b.cache.Put(w.answerKey(question), func(dir string) error { return os.WriteFile(filepath.Join(dir, answerFile), answer, 0o600) })
	return err
}

// Recall returns what [Builder.Remember] kept, or nil.
func (b *Builder) Recall(w *Worker, question string) []byte {
	dir, ok := b.cache.Get(w.answerKey(question))
	if !ok {
		return nil
	}
	answer, _ := os.ReadFile(filepath.Join(dir, answerFile)) // if it is gone, the question is asked again
	return answer
}
