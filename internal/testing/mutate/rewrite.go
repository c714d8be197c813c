package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// site is one mutant: where it is, and what it does there. Numbers start at one.
type site struct {
	number int
	at     token.Position
	change string
}

// rewriter turns each operator of a file into a call that can misbehave. It adds no line, so positions hold.
type rewriter struct {
	files *token.FileSet
	types *types.Info
	sites *[]site
	edits []edit
}

// edit replaces length bytes at an offset.
type edit struct {
	offset, length int
	rank           rank
	text           string
}

// rank orders the edits at one offset, as in a+b, where a closes and the operator begins.
type rank int

const (
	closes rank = iota
	replaces
	opens
)

func (r *rewriter) rewrite(file *ast.File, source string) string {
	r.edits = nil
	ast.Inspect(file, r.visit)
	if len(r.edits) == 0 {
		return source
	}
	r.edit(file.Name.End(), 0, opens, `; import "`+module+`/internal/testing/mutate/mutant"`)
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Or(a.offset-b.offset, int(a.rank-b.rank)) })
	var out strings.Builder
	done := 0
	for _, e := range r.edits {
		out.WriteString(source[done:e.offset] + e.text)
		done = e.offset + e.length
	}
	return out.String() + source[done:]
}

func (r *rewriter) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		if r.types.Types[n].Value != nil {
			return false // A constant must stay one.
		}
		r.binary(n)
	case *ast.IncDecStmt:
		if t, basic := r.types.TypeOf(n.X).(*types.Basic); basic {
			r.edit(n.TokPos, len("++"), replaces,
				fmt.Sprintf(" %c= mutant.Step[%s](%d, 1)", n.Tok.String()[0], t, r.site(n.TokPos, "reverse "+n.Tok.String())))
		}
	case *ast.AssignStmt:
		if t, basic := r.types.TypeOf(n.Lhs[0]).(*types.Basic); basic && isNumber(t) && (n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN) {
			r.wrap(n.Rhs[0], fmt.Sprintf("Step[%s]", t), r.site(n.TokPos, "reverse "+n.Tok.String()))
		}
	}
	return true
}

func (r *rewriter) binary(e *ast.BinaryExpr) {
	op := e.Op.String()
	switch e.Op {
	case token.EQL, token.NEQ:
		r.wrap(e, "Not", r.site(e.OpPos, "negate "+op))
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		r.wrap(e, "Not", r.site(e.OpPos, "negate "+op))
		r.call(e, "Compare", r.site(e.OpPos, "move the boundary of "+op))
	case token.LAND, token.LOR:
		// By De Morgan's law, to negate the result and both operands swaps && with ||.
		n := r.site(e.OpPos, "swap "+op)
		r.wrap(e, "Not", n)
		r.wrap(e.X, "Not", n)
		r.wrap(e.Y, "Not", n)
	case token.ADD, token.SUB, token.MUL, token.QUO:
		if isNumber(r.types.TypeOf(e)) {
			r.call(e, "Compute", r.site(e.OpPos, "invert "+op))
		}
	}
}

func isNumber(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsNumeric != 0
}

func (r *rewriter) site(at token.Pos, change string) (number int) {
	number = len(*r.sites) + 1
	*r.sites = append(*r.sites, site{number, r.files.Position(at), change})
	return number
}

// wrap turns e into mutant.function(number, e).
func (r *rewriter) wrap(e ast.Expr, function string, number int) {
	r.edit(e.Pos(), 0, opens, fmt.Sprintf("mutant.%s(%d, ", function, number))
	r.edit(e.End(), 0, closes, ")")
}

// call turns x op y into mutant.function(number, x, "op", y).
func (r *rewriter) call(e *ast.BinaryExpr, function string, number int) {
	r.wrap(e, function, number)
	r.edit(e.OpPos, len(e.Op.String()), replaces, fmt.Sprintf(", %q, ", e.Op))
}

func (r *rewriter) edit(at token.Pos, length int, rank rank, text string) {
	r.edits = append(r.edits, edit{r.files.Position(at).Offset, length, rank, text})
}
