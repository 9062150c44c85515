export async function api(method, path, body) {
  const response = await fetch(`/api/${path}`, { method, body: JSON.stringify(body) });
  return response.json();
}
