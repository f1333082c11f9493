package build

import (
	"os"
	"path/filepath"

	"serbench/internal/cache"
)

const answerFile = "answer"

func (w *Worker) answerKey(question string) string {
	for _, part := range w.Parts() {
		question += part.key
	}
	return cache.Key(question)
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
