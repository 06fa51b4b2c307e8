package fakecloud

func (t *table[V]) delete(r *region, who caller, id string) *refusal {
	row, err := t.own(r, who, id, "delete")
	if err != nil {
		return err
	}
	for _, c := range r.collections {
		if err := c.refuses(r, id); err != nil {
			return err
		}
	}
	if t.remove != nil {
		if err := t.remove(r, who, row); err != nil {
			return err
		}
	}
	t.reviseParent(r, row)
	delete(rowsOf[V](r), id)
	for _, c := range r.collections {
		c.follow(r, id)
	}
	return nil
}

func (t *table[V]) refuses(r *region, id string) *refusal {
	if t.holds != nil {
		for _, row := range rowsOf[V](r).where(func(row *V) bool { return t.holds(row, id) != nil }) {
			return t.holds(row, id)
		}
	}
	return nil
}

func (t *table[V]) follow(r *region, id string) {
	if t.parent != nil {
		rowsOf[V](r).drop(func(row *V) bool { return t.parent(row) == id })
	}
}

func (t *table[V]) reviseParent(r *region, row *V) {
	if t.parent != nil {
		r.revise(t.parent(row))
	}
}
