/** The engine that the tools are tested on this time. Undefined in folders that run once, on the default. */
export const ENGINE = process.env.TEST_ENGINE || undefined;

/** Whether it has the abilities beyond plain WebDriver. */
export const hasOwnWindow = ENGINE === 'webkitgtk';

/** The line that ends a successful load's result, where the engine tells the status. */
export const STATUS_200 = hasOwnWindow ? '\nstatus: 200' : '';
