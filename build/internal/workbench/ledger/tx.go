package ledger

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Refusal is a request that was understood, and is not allowed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Refuse formats a Refusal.
func Refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Stamp is a time as the ledger writes it.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Tx is a transaction.
type Tx struct{ *sql.Tx }

// Exec runs a statement.
func (tx Tx) Exec(query string, args ...any) error {
	_, err := tx.Tx.Exec(query, args...)
	return err
}

// Find scans a query's first row, and reports whether there is one.
func Find(row *sql.Row, into ...any) (bool, error) {
	err := row.Scan(into...)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// All returns a T for each row, never nil. columns says where in it each column goes.
func All[T any](tx Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := rows.Scan(columns(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// Records is All for a query of one JSON column.
func Records[T any](tx Tx, query string, args ...any) ([]T, error) {
	return All(tx, func(record *T) []any { return []any{JSON(record)} }, query, args...)
}

// JSON makes a value an argument that is stored as JSON, or a pointer the
// destination of a column that holds JSON.
func JSON(value any) any { return jsonColumn{value} }

type jsonColumn struct{ value any }

func (c jsonColumn) Value() (driver.Value, error) {
	data, err := json.Marshal(c.value)
	return string(data), err
}

func (c jsonColumn) Scan(stored any) error {
	text, _ := stored.(string)
	return json.Unmarshal([]byte(text), c.value)
}
