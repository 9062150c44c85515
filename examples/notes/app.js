const [field, status, list] = ['note', 'status', 'notes'].map((id) => document.getElementById(id));

function showNote(note) {
  list.append(Object.assign(document.createElement('li'), { textContent: note.text }));
}

async function save() {
  status.textContent = 'Saving…';
  const response = await fetch('/api/notes', { method: 'POST', body: field.value });
  const answer = await response.json();
  showNote(answer.note);
  status.textContent = 'Saved';
}

document.getElementById('save').addEventListener('click', save);
