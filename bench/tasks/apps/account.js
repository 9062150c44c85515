// React. Signing in loads another document, and its router then changes the view without a load.
import { createElement as h, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { api } from './api.js';

const labelled = (text, field) => h('p', null, h('label', null, text, ' ', field));

function SignIn() {
  const [login, setLogin] = useState({ email: '', password: '' });
  const [problem, setProblem] = useState('');
  const input = (name) =>
    h('input', {
      type: name,
      required: true,
      value: login[name],
      onChange: ({ target }) => setLogin({ ...login, [name]: target.value }),
    });
  const onSubmit = async (event) => {
    event.preventDefault();
    const { error } = await api('POST', 'session', login);
    if (error) setProblem(error);
    else location.assign('/account/overview');
  };
  return h(
    'form',
    { onSubmit },
    h('h1', null, 'Sign in'),
    problem && h('p', { role: 'alert' }, problem),
    labelled('Email', input('email')),
    labelled('Password', input('password')),
    h('button', { type: 'submit' }, 'Sign in'),
    h('p', null, h('a', { href: '/account/reset' }, 'Forgot your password?')),
  );
}

const Overview = () =>
  h(
    'section',
    null,
    h('h1', null, 'Overview'),
    h('p', null, 'You are on the Team plan, which renews on 1 March.'),
    h('h2', null, 'Recent activity'),
    h(
      'ul',
      null,
      ['Invoice 1042 was paid', 'A new device signed in', 'Two files were shared with you'].map((text) =>
        h('li', { key: text }, text),
      ),
    ),
  );

function Settings() {
  const [settings, setSettings] = useState();
  const [isSaved, setSaved] = useState(false);
  useEffect(() => void api('GET', 'settings').then(setSettings), []);
  if (!settings) return h('p', null, 'Loading…');
  const bound = (name, property = 'value') => ({
    [property]: settings[name],
    onChange: ({ target }) => setSettings({ ...settings, [name]: target[property] }),
  });
  const select = (name, options) =>
    h(
      'select',
      bound(name),
      options.map((option) => h('option', { key: option }, option)),
    );
  const onSubmit = async (event) => {
    event.preventDefault();
    setSaved(!(await api('PUT', 'settings', settings)).error);
  };
  return h(
    'form',
    { onSubmit },
    h('h1', null, 'Settings'),
    labelled('Display name', h('input', bound('name'))),
    labelled('Language', select('language', ['English', 'Deutsch', 'Français'])),
    labelled('Digest', select('digest', ['Daily', 'Weekly', 'Never'])),
    labelled('Product news', h('input', { type: 'checkbox', ...bound('news', 'checked') })),
    h('button', { type: 'submit' }, 'Save'),
    isSaved && h('p', { role: 'status' }, 'Your settings were saved.'),
  );
}

const VIEWS = { '/account/overview': Overview, '/account/settings': Settings };

function SignedIn() {
  const [path, setPath] = useState(location.pathname);
  const link = ([href, View]) => {
    const onClick = (event) => {
      event.preventDefault();
      history.pushState(null, '', href);
      setPath(href);
    };
    return h('li', { key: href }, h('a', { href, onClick }, View.name));
  };
  return [h('nav', { 'aria-label': 'Account' }, h('ul', null, Object.entries(VIEWS).map(link))), h(VIEWS[path])];
}

createRoot(document.querySelector('main')).render(h(location.pathname in VIEWS ? SignedIn : SignIn));
