import { Hono } from 'hono';

/** A list that lives in the page. `caption` gives the text of its button. */
export const createTasksApp = (caption = () => 'Add') =>
  new Hono().get('/', (c) =>
    c.html(`<!doctype html><title>Tasks</title><link rel="icon" href="data:,"><h1>Tasks</h1>
      <form onsubmit="event.preventDefault(); list.appendChild(document.createElement('li')).append(task.value); reset()">
        <label>Task <input name="task"></label><button>${caption()}</button>
      </form><ul id="list"></ul>`),
  );

export const addTask = (number: number) => [
  { do: 'fill', on: 'textbox "Task"', value: `Task ${number}` },
  { do: 'click', on: 'button "Add"' },
];
