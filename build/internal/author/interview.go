package author

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/record"
)

// Interview asks a person for what a review still lacks: their name, a verdict
// on each completion criterion, and their notes.
func (s *Subject) Interview(in io.Reader, out io.Writer, review *Review) error {
	lines := bufio.NewScanner(in)
	// ask repeats a question until it gets an answer that is accepted.
	ask := func(question string, accepted func(string) bool) (string, error) {
		for {
			fmt.Fprint(out, question)
			if !lines.Scan() {
				return "", errors.New("the review was not finished; no record was made")
			}
			if answer := strings.TrimSpace(lines.Text()); accepted(answer) {
				return answer, nil
			}
		}
	}
	fmt.Fprintf(out, "Read the run before you judge it:\n  input:  %s\n  output: %s\n\n",
		term.Clean(s.Record.Artifact(record.InputFile).Path), term.Clean(s.Record.Artifact(record.OutputFile).Path))
	if review.Reviewer == "" {
		name, err := ask("Your name: ", func(answer string) bool { return answer != "" })
		if review.Reviewer = name; err != nil {
			return err
		}
	}
	meaning := map[string]bool{"y": true, "yes": true, "n": false, "no": false}
	for i, criterion := range s.Criteria {
		fmt.Fprintf(out, "\n%d of %d: %s\n", i+1, len(s.Criteria), term.Clean(criterion))
		answer, err := ask("Does the output meet this? [y/n] ", func(answer string) bool { _, ok := meaning[strings.ToLower(answer)]; return ok })
		if err != nil {
			return err
		}
		review.Verdicts = append(review.Verdicts, Verdict{criterion, meaning[strings.ToLower(answer)]})
	}
	if review.Notes != nil {
		return nil
	}
	fmt.Fprintln(out, "\nYour notes: what you looked at, and what you found. End with an empty line.")
	for {
		line, err := ask("> ", func(answer string) bool { return answer != "" || review.Notes != nil })
		if line == "" {
			return err
		}
		review.Notes = append(review.Notes, line+"\n"...)
	}
}
